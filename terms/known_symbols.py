"""What is known of particular symbols. These lists are model-labelled, and ship with litrank."""

from functools import cache
from pathlib import Path

from litrank.terms.spellings import standards
from litrank.terms.symbols import symbol_key


def symbol_keys_of(symbols: list[str]) -> list[str]:
    """The `symbol_key` of each, in one call. None of them may hold a `|`."""
    return symbol_key("|".join(symbols).encode()).decode().split("|") if symbols else []


def _keys(symbols: str) -> frozenset[str]:
    return frozenset(symbol_keys_of(symbols.split()))


WORDS = _keys("""
    ACE ACHE AGA APP ARC ARSE BAD BANK BID BOC CAMP CAPS CARS CAST CAT CHAD CHAT CLOCK COIL COPE
    CRIP DANCE DECR EARS FAME FATE FLOT FRY FURIN GAL GALE GAPDH GEM GET GIF GRAP GRASP HARS HEMGN
    HOPX HUNK IMPACT JUN KIN KIT LARGE LATS MAG MAL MARCH MARCO MARS MAX MEN MET MICA MICE MINK
    MOS NANOG NODAL NOG OAF PALM PEN PIGS PIP POLE POLL POMP PROP RAN RAX REST RHO SET SHE SHH SKI
    SON SPARC SPEN STAR SUN TANGO TANK TAT TEC TIMELESS TUB VIM VIP WARS WAS WISP YES
""")
"""Symbols of letters alone that are a sign of a list of genes, though most are English words."""

TRUSTED = _keys("""
    ABO ACE ADAR ADK AGK AGL AGRP AGT AHR AIRE ALK AMH APP ARX ATM ATR AUH AVP AXL BAX BCR BGN BIK
    BLK BLM BMF BMX BOK BSG BTK CASK CBL CCK CFB CFH CKB CLU CNTF CRH CRK CRP CRX CSK DBH DCK DCX
    DEK DHH DYM EED EGF ELN EPO EVC EYS EZR FAS FGA FGB FGG FGR FLG FOS FRK FTO FUS FXN FYN GAA
    GAK GBA GCG GCK GHR GIP GNE GRN HBB HCK HFE HGF HJV HRK HTT ILK ITK JUN JUP KDR KIT KLB KMO
    LCK LEP LIF LPL LTK LYN MDK MIF MME MPL MPO MPZ MTOR MVK MYB MYC NBN NDN NGF NLK NODAL NOG NPY
    NRL NUMB NYX OGT OSM PARL PKM PLN PML PRL PTH PXN PYY QKI RECK RET RYK SHH SMO SPN SRC SRF SRY
    SST SYK SYP TEK TNF TRH TTK TTN TTR TXK TXN VCL VCP VDR VGF VHL VTN VWF WRN XDH XPA XPC XPD
    ZFX ZFY
""")
"""Short symbols that nearly always mean the gene, unless a document defines them otherwise."""

DOUBTFUL = _keys("""
    A549 AAA ACS ADHD ADL AED AF AHA AIDS AKI ALL ALS AMD AMI AML ANOVA ARDS ASD ATPase AUC BBS
    BCG BMD BMI BPD CA1 CA2 CA3 CABG CAD CF CHD CHF CI CKD CLL CML CMV CNS CO2 COPD COVID CPAP CRC
    CSF CT CTRL CVD DBP DLBCL DM DNA EBV ECG ECMO EEG ELISA EMT ESRD FDA FEV FEV1 FSGS FVC GBM GDM
    GERD GFR GPCR GTPase GVHD GWAS H1N1 H2O2 H5N1 HbA1c HBV HCC HCV HDL HEK293 HEP1 HepG2 HIV
    HNPCC HNSCC HPLC HPV HR HSC3 HSV HT29 IBD IBS ICU IPF IQR K562 LCOR LDL LMP1 LPS MCF7 MCI MDD
    MDS MERS MHC MI MMR MRI MS NADPH NAFLD NASH NAV1 NHL NHS NSCLC
    NSP1 NSP2 NSP3 NSP5 NS1 NS3 MSP1 MSP2 AMA1 GP120 GP41 ORF1 ORF3 ORF8 OCD OR OS OSA PBMC PC12 PCI
    PCOS PCR PD PET PFS PI3 PM10 PTSD QOL RA RCC RCT RNA ROC ROS RSV SARS SARS1 SARS2 SCC SCI SCLC
    SD SDS SLE SMA SNP STEMI T1D T1DM T2D T2DM TB TBI TF THP1 TNBC TPC1 U937 UC UTI VTE WHO
""")
"""Abbreviations that are a gene's symbol or alias, yet mostly stand for something else."""

_LINES = Path(__file__).with_name("well_known.txt").read_text().splitlines()
NAMES = {
    gene: tuple(names.split(", "))
    for gene, _, names in (line.partition(": ") for line in _LINES if line[0] != "#")
}
"""The well-known names of some genes."""

VAGUE_NAMES = frozenset(
    """acid acids agent alcoholic base disease diseases disorder drug element emergency ester facies
    ganglion gas hormone hormones ice ion lead lipid metal oil oxide protein recurrence retinal
    salt solution syndrome syndromes water
    dachshund dispatched eyeless hairless hedgehog patched period shadow timeless""".split()  # noqa: SIM905
)
"""Names of one word, in vocabularies, that papers mostly use for something else or for anything."""


@cache
def owners() -> dict[str, str]:
    """The gene that papers mean by each of the well-known `NAMES`, by the name's key."""
    genes = {name: gene for gene in NAMES for name in NAMES[gene]}
    return dict(zip(symbol_keys_of(standards(list(genes))), genes.values(), strict=True))
