# CoNLL04 (Roth and Yih 2004), in the split of Eberts and Ulges.
name: conll04
url: https://raw.githubusercontent.com/Coopercoppers/PFN/6173b3e6b048d1307766ee5d2f8178b30d6675b2/data/CONLL04
files:
  - name: train_triples.json
    sha256: 65c52d5b6134c72c44277c74c5ecb354bf33aa352fc7b856edf6bda0bb436eea
  - name: dev_triples.json
    sha256: 3965a5110a79671fb74a78c0fd0113c4da6583c3833bd418c1ca414bb491e010
  - name: test_triples.json
    sha256: 347f45cf181b5641d2373248a1af0592954415234f72536835dde1df1b504556
