main.floors.Shore =
{
  "floorId": "Shore",
  "title": "Shore",
  "width": 7,
  "height": 7,
  "canUseQuickShop": true,
  "map": [
    [  1,   1,   1,   1,   1,   1,   1],
    [  1,   1,   1,  87,   1, 121,   1],
    [  1,   1,   1,   0,   1,   0,   1],
    [  1,   0,   0,   0,   0,   0,   1],
    [  1,  81,   1,   0,   1, 201,   1],
    [  1,  28,   1,   0,   1,  21,   1],
    [  1,   1,   1,   1,   1,   1,   1]
  ],
  "changeFloor": {
    "3,1": { "floorId": ":next", "stair": "downFloor" }
  },
  "events": {
    "5,1": [
      {
        "type": "if",
        "condition": "item:lampOil",
        "true": [
          {
            "type": "choices",
            "text": "Oil at last! The lamp room is open. Take something for your trouble.",
            "choices": [
              {
                "text": "Hot soup: HP grows by half",
                "action": [
                  { "type": "setValue", "name": "status:hp", "value": "status:hp*3/2" }
                ]
              },
              {
                "text": "My harpoon: ATK +5",
                "action": [
                  { "type": "setValue", "name": "status:atk", "operator": "+=", "value": "5" }
                ]
              }
            ]
          },
          { "type": "setValue", "name": "item:lampOil", "value": "0" },
          {
            "type": "hide",
            "loc": [
              [3, 3]
            ],
            "floorId": "Lamp"
          },
          { "type": "hide", "remove": true }
        ],
        "false": [
          "Bring me oil from the stores, and I will open the lamp room."
        ]
      }
    ]
  }
}
