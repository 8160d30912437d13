"""Read HTML with a libxml2 before 2.14, such as the one that lxml's Windows wheels bundle.

Its tokenizer misreads references, names, raw text and comments, and drops control characters.
"""
