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
  name: dmv
  priors: none
  prior_weight: 2.0
  max_length: 10
  max_sentences: 20000
  smoothing: 0.1
  kbest: 1
  iterations: 40
pattern:
  name: graph
  min_support: 4
scorer:
  name: precision
  threshold: null
evaluator:
  name: relations
