"""Dark-field analysis: from whole fields to objects to a slide result."""
