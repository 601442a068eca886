main.floors.Stores =
{
  "floorId": "Stores",
  "title": "Stores",
  "width": 7,
  "height": 7,
  "canUseQuickShop": true,
  "map": [
    [  1,   1,   1,   1,   1,   1,   1],
    [  1,  55,   1,  88,   1,  87,   1],
    [  1, 203,   1,   0,   1,   0,   1],
    [  1,   0,   0,   0, 202,   0,   1],
    [  1,  81,   1,   0,   1,   1,   1],
    [  1,  31,   1, 131,   1,   1,   1],
    [  1,   1,   1,   1,   1,   1,   1]
  ],
  "changeFloor": {
    "3,1": { "floorId": ":before", "stair": "upFloor" },
    "5,1": { "floorId": ":next", "stair": "downFloor" }
  },
  "events": {
    "3,5": [
      { "type": "openShop", "id": "chandler", "open": true }
    ]
  }
}
