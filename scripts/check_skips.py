"""Fails if CTest's or pytest's JUnit reports hold a test that was skipped without good reason."""

import sys
from xml.etree import ElementTree

GOOD_REASONS = (
    "there is no GPU",
    "there is a GPU",
    "this processor has no AVX-512",
    "scripts/with-sherpa-onnx sets",  # CI runs that script afterwards.
)

skipped = [
    (case.get("name"), " ".join([skip.get("message", ""), *case.itertext()]))
    for report in sys.argv[1:]
    for case in ElementTree.parse(report).iter("testcase")
    for skip in case.iter("skipped")
]
refused = [(name, why) for name, why in skipped if not any(good in why for good in GOOD_REASONS)]
for name, why in refused:
    print(f"{name} was skipped, and not for want of hardware: {why.strip()}", file=sys.stderr)
sys.exit(bool(refused))
