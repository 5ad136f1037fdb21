# KBP37 (Zhang and Wang 2015, from Angeli et al. 2014).
name: kbp37
url: https://raw.githubusercontent.com/zhangdongxu/kbp37/7d88486ad632a9c6e9fe6adbc2468049e89bc11d
files:
  - name: train.txt
    sha256: 75e12365f6e769f3cd9b186fe6632d4d4c03e0890e3baa683c115dce1f8b2d45
  - name: dev.txt
    sha256: 7768ed8e4cc79485ad90491726a4e4a6fe6da7d25787873fd5b5c87d5bbebe68
  - name: test.txt
    sha256: e668a2127666d7c46a4519cee9c047b28ad993741eb1c925e5021b3c82b9f664
