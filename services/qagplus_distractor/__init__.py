"""DistractorService: a key in exam wording and a filtered pool of wrong options."""
