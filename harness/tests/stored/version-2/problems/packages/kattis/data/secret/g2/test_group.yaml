max_score: 60
