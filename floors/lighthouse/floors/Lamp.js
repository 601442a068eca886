main.floors.Lamp =
{
  "floorId": "Lamp",
  "title": "Lamp",
  "width": 7,
  "height": 7,
  "canUseQuickShop": true,
  "map": [
    [  1,   1,   1,   1,   1,   1,   1],
    [  1,   1,   1, 205,   1,  88,   1],
    [  1,  27,   1,   0,   1,   0,   1],
    [  1, 204,   1,  86,   1,   0,   1],
    [  1,   0,   0,   0,   0,   0,   1],
    [  1,   1,   1,   1,   1,   1,   1],
    [  1,   1,   1,   1,   1,   1,   1]
  ],
  "changeFloor": {
    "5,1": { "floorId": ":before", "stair": "upFloor" }
  },
  "afterBattle": {
    "1,3": [
      "The fog thickens as he falls.",
      { "type": "setEnemy", "id": "fogKing", "name": "atk", "value": "32" }
    ],
    "3,1": [
      "The lamp burns again.",
      { "type": "win", "reason": "lit" }
    ]
  }
}
