"""What runs a page's cells: a local server, a kernel for the browser, and the order of cells."""

WORK = "nnchapter-work"  # in a course folder, the reader's record is this name's .json file
