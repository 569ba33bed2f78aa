"""QuizService: plans a quiz, calls the model services and keeps what passes."""
