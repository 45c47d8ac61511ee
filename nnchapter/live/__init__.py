"""What runs a page's cells: a kernel for the browser, and which results are current."""

WORK = "nnchapter-work"  # in a course folder, the reader's record is this name's .json file
