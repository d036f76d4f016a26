"""The paper's tables from participants' files or plain exports. Needs the research extra."""
