"""From estimates to what a chair decides: ranks, chances, the cut, and the reasons."""
