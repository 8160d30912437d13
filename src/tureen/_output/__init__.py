"""Write a tree as markup or as text."""
