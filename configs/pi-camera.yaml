# The Raspberry Pi's own camera. Try it with: edged check --config pi-camera.yaml
camera:
  name: garden              # topics lie under edged/garden/
  source: "rpicam:"         # through rpicam-vid; the quotes are needed
  max_fps: 10               # `edged bench` says what this device can do

mqtt:
  url: mqtt://broker.local:1883

# Places are fractions of the picture, from its top left. The web page can draw them for you.
zones:
  henhouse:
    points: [[0.55, 0.4], [0.95, 0.4], [0.95, 0.95], [0.55, 0.95]]
    categories: [animal]    # leave this out to hear of everything
    labels: [fox]           # a class that you have taught
