var data_a1e2fb4a_e986_4524_b0da_9b7ba7c0874d =
{
  "main": {
    "floorIds": [
      "Shore",
      "Stores",
      "Lamp"
    ]
  },
  "firstData": {
    "title": "The Lighthouse",
    "name": "lighthouse",
    "version": "1",
    "floorId": "Shore",
    "hero": {
      "hp": 130,
      "atk": 10,
      "def": 10,
      "mdef": 0,
      "money": 0,
      "exp": 0,
      "lv": 1,
      "loc": { "direction": "up", "x": 3, "y": 5 }
    },
    "startText": [
      "The lamp has gone out, and a ship is due."
    ],
    "shops": [
      {
        "id": "chandler",
        "text": "Ten gold a piece.",
        "choices": [
          {
            "text": "HP +60",
            "need": "status:money>=10",
            "action": [
              { "type": "setValue", "name": "status:money", "operator": "-=", "value": "10" },
              { "type": "setValue", "name": "status:hp", "operator": "+=", "value": "60" }
            ]
          },
          {
            "text": "ATK +3",
            "need": "status:money>=10",
            "action": [
              { "type": "setValue", "name": "status:money", "operator": "-=", "value": "10" },
              { "type": "setValue", "name": "status:atk", "operator": "+=", "value": "3" }
            ]
          },
          {
            "text": "DEF +3",
            "need": "status:money>=10",
            "action": [
              { "type": "setValue", "name": "status:money", "operator": "-=", "value": "10" },
              { "type": "setValue", "name": "status:def", "operator": "+=", "value": "3" }
            ]
          }
        ]
      }
    ]
  },
  "values": { "redGem": 3, "blueGem": 3, "redPotion": 80 },
  "flags": {}
}
