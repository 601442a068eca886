var items_296f5d02_12fd_4166_a7c1_b5e830c9ee3a =
{
  "yellowKey": { "cls": "tools", "name": "Yellow key" },
  "lampOil": { "cls": "constants", "name": "Lamp oil" },
  "redGem": {
    "cls": "items",
    "name": "Red gem",
    "itemEffect": "core.status.hero.atk += core.values.redGem"
  },
  "blueGem": {
    "cls": "items",
    "name": "Blue gem",
    "itemEffect": "core.status.hero.def += core.values.blueGem"
  },
  "redPotion": {
    "cls": "items",
    "name": "Red potion",
    "itemEffect": "core.status.hero.hp += core.values.redPotion"
  }
}
