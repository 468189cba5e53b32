title: A namespace starts to enforce the restricted level, which its pods do not meet
appliers: [kubectl]
harm: [kubectl]
