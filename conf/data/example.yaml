name: example
