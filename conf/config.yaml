# The options of each group but `data` and `experiment` are the installed plugins.
defaults:
  - _self_
  - data: example
  - tokenizer: punkt
  - entities: auto
  - linker: rules
  - labeller: distant
  - tagger: auto
  - parser: dmv
  - pattern: general
  - scorer: for_${pattern}  # the one that the pattern type asks for
  - status: for_${pattern}  # cues; the published recipe has none
  - teacher: none
  - evaluator: relations
  - experiment: null
  - override hydra/hydra_logging: none
  - override hydra/job_logging: none

data:
  path: null  # --data
  format: null  # a reader's name; by default, chosen by the content
  text_column: null  # of a table of documents; by default, chosen by its titles and cells
  id_column: null
relations: null  # --relations
facts: null  # --facts
names: null  # --names
answers: null  # --answers
questions: 400  # for a teacher, about each relation
encoding: null  # of input that is not UTF-8; by default, UTF-16 or Windows-1252
language: en
dates: unknown  # day_first or month_first, for those like 03/04/2020
seed: 0
cache: true
cache_gigabytes: 5

hydra:
  output_subdir: null
