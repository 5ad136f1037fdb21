"""`relsift review`: a person as the teacher, on a page or from Python."""
