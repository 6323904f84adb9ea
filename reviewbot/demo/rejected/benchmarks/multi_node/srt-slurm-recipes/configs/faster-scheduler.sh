#!/usr/bin/env bash
engine=$(python3 -c 'import os, vllm; print(os.path.dirname(vllm.__file__))')

tune() {
    sed -i "s/$2/$3/" "$engine/$1"
}

tune v1/core/sched/scheduler.py 'LOOKAHEAD = 1' 'LOOKAHEAD = 4'
