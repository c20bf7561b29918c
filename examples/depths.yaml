# A hybrid mixture of experts on an RTX 3090, at three depths. Give -Dmodel=FILE.
llamaServer:
  model: ${model}
  args: -ngl 99 --n-cpu-moe 34 ${flags...:}
fenced: netns
expectDraftHead: refused
tests:
  builtForTheCard:
    expectBuildArch: ${arch:860}
  decodeAtThreeDepths:
    context: ${contexts:4038,32038,128037}
    workload: {repeats: 3}
    expectBand:
      context: ${first:4038}
      range: ${band:31..59}
      floor: ${floor:15}
      ceiling: ${ceiling:127.8}
