"""Groups of columns: as users write them, and as MFA sees them."""
