"""The rows of the systems that run the Parakeet models."""

from dataclasses import replace
from functools import partial

from earmark.recognition.methods import CtcSpotterMethod, SearchMethod, TdtSpotterMethod
from earmark.recognition.models import CtcModel, DualModel, TdtModel
from earmark.recognition.settings import SpotterSettings
from earmark.systems.local import LocalRow

PARAKEET = LocalRow(TdtModel, SearchMethod, draft_method=partial(SearchMethod, all_matches=True))
PARAKEET_DUAL = replace(PARAKEET, model=DualModel)
CTC_WS = LocalRow(CtcModel, CtcSpotterMethod, SpotterSettings)
TDT_CTC_WS = LocalRow(DualModel, TdtSpotterMethod, SpotterSettings)
