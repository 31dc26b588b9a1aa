"""Runs one of OpenCV's trackers on a clip, and prints its boxes and seconds as JSON.

They are in opencv-contrib, which cannot share an environment with edged's OpenCV. So this file
imports nothing of edged, and `benchmarks.target` runs it in an environment of its own.
"""

import json
import math
import sys
import time

import cv2


def main(name, video, box):
    cv2.setNumThreads(1)
    tracker = {"TLD": cv2.legacy.TrackerTLD_create, "CSRT": cv2.TrackerCSRT_create}[name]()
    capture, boxes, seconds = cv2.VideoCapture(video), [], 0.0
    while (frame := capture.read()[1]) is not None:
        start = time.process_time()
        if boxes:
            seen, found = tracker.update(frame)
            boxes.append(found if seen else [math.nan] * 4)
        else:
            boxes.append([round(side) for side in json.loads(box)])
            tracker.init(frame, boxes[0])
        seconds += time.process_time() - start
    print(json.dumps([boxes, seconds]))


if __name__ == "__main__":
    main(*sys.argv[1:])
