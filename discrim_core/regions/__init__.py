"""The shapes of a rule's regions: intervals in 1-D, outlines in 2-D and surfaces in 3-D."""
