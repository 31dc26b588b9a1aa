# A USB camera that counts traffic. Try it with: edged check --config usb-camera.yaml
camera:
  name: street
  source: /dev/video0       # a name in /dev/v4l/by-id/ stays the same across reboots
  max_fps: 10

mqtt:
  url: mqtt://broker.local:1883

# Places are fractions of the picture, from its top left.
lines:
  road:                     # drawn left to right, `forward` is down the picture
    points: [[0.0, 0.6], [1.0, 0.6]]
    categories: [vehicle]

store:
  keep_days: 2              # crops go after two days; the counts stay
