# @package _global_
# The published recipe of Illig, Roth and Klakow (2014).
defaults:
  - override /parser: dmv
  - override /pattern: surface
  - override /status: none
  - override /scorer: precision
