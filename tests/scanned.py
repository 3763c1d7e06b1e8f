"""A simulator of worksheets that are written on, then copied or photographed. Pictures are grey arrays."""

import io

import cv2
import numpy as np
import pypdfium2
from PIL import Image

import grader
from grader.documents.boxes import Typesetter, plans_in

SCALE = 4  # pixels a point
PEN, PENCIL = 30, 140


class Printout:
    """One paper's pages, to be written on."""

    def __init__(self, assignment, paper, links=None):
        alone = assignment._replace(papers=(paper,))
        content = next(grader.render(alone, "worksheets", "pdf", links=links)).content
        with pypdfium2.PdfDocument(content) as document:
            self.pages = [np.array(page.render(scale=SCALE).to_pil().convert("L")) for page in document]
        self.boxes = plans_in(Typesetter(alone).source([paper], links or {}))[0].boxes

    def stroke(self, label, *points, shade=PEN):
        """Through points measured from the top left of a part's box."""
        page, left, top, *_ = self.boxes[label]
        path = np.round((np.array(points) + np.array([left, top])) * SCALE).astype(np.int32)
        cv2.polylines(self.pages[page - 1], [path], False, shade, SCALE - 1, cv2.LINE_AA)

    def write(self, label, text, at=(10, 23), shade=PEN):
        """`at` is where its baseline starts, from the top left of the box."""
        page, left, top, *_ = self.boxes[label]
        start = round((left + at[0]) * SCALE), round((top + at[1]) * SCALE)
        cv2.putText(self.pages[page - 1], text, start, cv2.FONT_HERSHEY_SIMPLEX, 2, shade, 1, cv2.LINE_AA)


def copied(page, dice, dpi=200, size=1.0, is_bilevel=False):
    """Skewed, perhaps upside down, and dusty. `size` is below 1 where a printer fitted the page to its margins."""
    height, width = page.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), dice.uniform(-1.5, 1.5) + dice.choice([0, 180]), size)
    page = cv2.warpAffine(page, turn, (width, height), borderValue=255)
    page = cv2.resize(page, None, fx=dpi / 72 / SCALE, fy=dpi / 72 / SCALE, interpolation=cv2.INTER_AREA)
    page[dice.integers(page.shape[0], size=60), dice.integers(page.shape[1], size=60)] = 0
    return np.where(page < 170, 0, 255).astype(np.uint8) if is_bilevel else page


def photographed(page, dice, side=3000, curl=5.0, tilt=0.07, blur=1.0):
    """On a desk, any way up, in perspective, bent by `curl` points, and with a hand's shadow across it."""
    height, width = page.shape
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    lift = curl * SCALE * (np.sin(x / width * 4 + dice.uniform(0, 6)) * (0.4 + y / height)).astype(np.float32)
    page = cv2.remap(page, x + lift * (y / height - 0.5), y + lift, cv2.INTER_LINEAR, borderValue=70)
    corners = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]])
    seen = (0.1 + 0.8 * corners + dice.uniform(-tilt, tilt, (4, 2))) * (width, height)
    lens = cv2.getPerspectiveTransform(np.float32(corners * (width, height)), np.float32(seen))
    page = cv2.warpPerspective(page, lens, (width, height), borderValue=70)
    edge = (x - width * dice.uniform(0.5, 0.8) + (y - height / 2) * dice.uniform(-0.5, 0.5)) / 30
    lit = page * (0.72 - 0.17 * np.tanh(edge)) * (1 - 0.15 * y / height)
    lit = cv2.resize(lit.astype(np.float32), None, fx=side / height, fy=side / height, interpolation=cv2.INTER_AREA)
    lit = cv2.GaussianBlur(lit, (0, 0), blur) + 3 * dice.standard_normal(lit.shape, np.float32)
    return np.rot90(lit.clip(0, 255).astype(np.uint8), dice.integers(4))


def saved(path, *pictures, **options):
    """As the file's ending says. Gives the name and the path, as read_pages takes them."""
    first, *rest = map(Image.fromarray, pictures)
    output = io.BytesIO()
    several = {"save_all": True, "append_images": rest} if rest else {}
    first.save(output, Image.registered_extensions()[path.suffix], **several, **options)
    path.write_bytes(output.getvalue())
    return path.name, path
