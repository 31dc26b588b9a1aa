# A network camera. Try it with: edged check --config rtsp-camera.yaml
camera:
  name: drive
  # Choose the sub-stream, about 640x360: decoding a large one costs more than all the rest.
  # ${NAME} comes from the environment or from a systemd credential.
  source: "rtsp://viewer:${CAMERA_PASSWORD}@camera.local/sub"
  max_fps: 10

mqtt:
  url: mqtts://broker.local:8883    # TLS, verified; mqtt:// is plain
  username: drive
  password: "${MQTT_PASSWORD}"

web:
  host: 127.0.0.1           # 0.0.0.0 opens the page to your network; it always wants its token
  port: 8650

# Places are fractions of the picture, from its top left.
zones:
  porch:
    points: [[0.1, 0.5], [0.4, 0.5], [0.4, 0.9], [0.1, 0.9]]
    loiter: 60              # seconds

masks:
  neighbour:
    points: [[0.7, 0.0], [1.0, 0.0], [1.0, 0.4], [0.7, 0.4]]
    privacy: true           # blank in every crop, snapshot and view
