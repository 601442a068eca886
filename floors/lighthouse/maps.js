var maps_90f36752_8815_4be8_b32b_d7fad1d0542e =
{
  "1": { "cls": "animates", "id": "yellowWall" },
  "21": { "cls": "items", "id": "yellowKey" },
  "27": { "cls": "items", "id": "redGem" },
  "28": { "cls": "items", "id": "blueGem" },
  "31": { "cls": "items", "id": "redPotion" },
  "55": { "cls": "items", "id": "lampOil" },
  "81": {
    "cls": "animates",
    "id": "yellowDoor",
    "trigger": "openDoor",
    "doorInfo": {
      "keys": { "yellowKey": 1 }
    }
  },
  "86": { "cls": "animates", "id": "steelDoor" },
  "87": { "cls": "terrains", "id": "upFloor", "canPass": true },
  "88": { "cls": "terrains", "id": "downFloor", "canPass": true },
  "121": { "cls": "npcs", "id": "keeper" },
  "131": { "cls": "npcs", "id": "chandler" },
  "201": { "cls": "enemys", "id": "crab" },
  "202": { "cls": "enemys", "id": "gull" },
  "203": { "cls": "enemys", "id": "leech" },
  "204": { "cls": "enemys", "id": "wrecker" },
  "205": { "cls": "enemys", "id": "fogKing" }
}
