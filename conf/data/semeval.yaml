# SemEval-2010 Task 8 (Hendrickx et al. 2010), CC BY 3.0.
name: semeval
url: https://raw.githubusercontent.com/sahitya0000/Relation-Classification/8eebbf2727013aaaa5ecd18b1f4732bd848e1e1c/corpus
files:
  - name: SemEval2010_task8_all_data.zip
    sha256: 3bfd3ed634d844c9f95d1e4a1bb042b1c6d498ed7b4182dcadecde9bb95a8e71
    members:
      - SemEval2010_task8_all_data/SemEval2010_task8_training/TRAIN_FILE.TXT
      - SemEval2010_task8_all_data/SemEval2010_task8_testing_keys/TEST_FILE_FULL.TXT
