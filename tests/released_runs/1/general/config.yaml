data:
  path: null
  format: null
  name: example
facts: null
names: null
language: en
seed: 0
cache: true
cache_gigabytes: 5
tokenizer:
  name: punkt
  abbreviations: []
entities:
  name: auto
  capitals: true
  guess_score: 0.5
  values: auto
  case: auto
labeller:
  name: distant
  symmetric: []
  negatives: listed
tagger:
  name: auto
parser:
  name: left_branching
pattern:
  name: general
  min_support: 2
  argument_words: true
  paths: true
scorer:
  name: weighted
  max_patterns: 400
  precision: null
  threshold: null
evaluator:
  name: relations
