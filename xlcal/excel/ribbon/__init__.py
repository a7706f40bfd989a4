"""What the buttons of the xlcal tab do. The add-in only carries out these modules' orders."""
