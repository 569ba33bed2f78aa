"""`make bench`: QAG+ beside other engines, and each of its features timed. It is not part of the installed package."""
