"""Writes frames as a video file."""

import itertools
from fractions import Fraction

import av
from av.video.reformatter import ColorRange


def write_clip(path, frames, fps, codec="libx264", pixels="yuv420p", options=None, muxing=None):
    """Encode as a camera does: no B-frames, a key frame each second. Frames keep their times.

    The suffix chooses the container. `options` go to the encoder and `muxing` to the container.
    """
    frames = iter(frames)
    first = next(frames)
    if options is None and codec == "libx264":
        options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "18"}
    tick = Fraction(1, 1000) / Fraction(fps).limit_denominator(1001)
    if str(path).endswith(".avi"):
        tick *= 1000
    with av.open(f"file:{path}", "w", container_options=muxing or {}) as container:
        stream = container.add_stream(codec, Fraction(fps).limit_denominator(1001), options)
        encoder = stream.codec_context
        (encoder.width, encoder.height), encoder.pix_fmt = first.size, pixels
        encoder.gop_size, encoder.thread_count, encoder.time_base = max(1, round(fps)), 1, tick
        span = ColorRange.JPEG if pixels.startswith(("yuvj", "gray")) else ColorRange.MPEG
        for frame in itertools.chain([first], frames):
            picture = av.VideoFrame.from_ndarray(frame.rgb(), format="rgb24")
            picture = picture.reformat(format=pixels, dst_color_range=span, threads=1)
            picture.pts, picture.time_base = round(frame.time / tick), tick
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return path
