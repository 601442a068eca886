var enemys_fcae963b_31c9_42b4_b48c_bb48d09f3f80 =
{
  "crab": { "name": "Crab", "hp": 40, "atk": 18, "def": 2, "money": 5, "exp": 0, "special": 0 },
  "gull": { "name": "Gull", "hp": 35, "atk": 26, "def": 5, "money": 5, "exp": 0, "special": 0 },
  "leech": {
    "name": "Leech",
    "hp": 30,
    "atk": 14,
    "def": 4,
    "money": 10,
    "exp": 0,
    "special": 11,
    "vampire": 0.25
  },
  "wrecker": { "name": "Wrecker", "hp": 40, "atk": 22, "def": 5, "money": 10, "exp": 0, "special": 0 },
  "fogKing": { "name": "Fog king", "hp": 100, "atk": 30, "def": 8, "money": 0, "exp": 0, "special": 0 }
}
