description:
  # A changelog entry has to tell of a change to one of these, as it does of another checkpoint or
  # speculative method. Settings are named as in `flags`.
  precision-settings:
    ["*dtype", "*DTYPE", "*quantization", "*QUANTIZATION", "*quant*-config*", "*quant_algo", torchao-config,
     enable-quant-communications, enable-int8-*, kv-cache-quant*, "*engram*bits"]
