"""How the remedies of the core's errors are spelled on the command line, by their topic."""

ADVICE = {
    "crash": "Set RELSIFT_DEBUG=1 for the traceback.",
    "encoding": "The setting is encoding, as in encoding=cp1251.",
    "facts": "A table of facts is given with --facts.",
    "format": "The setting is data.format.",
    "names": "A table of names is given with --names.",
    "settings": "`relsift plugins` explains the settings.",
}
