"""Neural methods, which came after the chapter: one network, and six losses on the unlabeled points."""
