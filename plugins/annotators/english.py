"""What is known of English before any text is seen. Other languages' lists are learned."""


def word_set(text: str) -> frozenset[str]:
    """The words of a text."""
    return frozenset(text.split())


MONTH_NAMES = ["January", "February", "March", "April", "May", "June", "July", "August"]
MONTH_NAMES += ["September", "October", "November", "December"]
MONTHS = word_set("Jan. Feb. Mar. Apr. Jun. Jul. Aug. Sep. Sept. Oct. Nov. Dec.") | {*MONTH_NAMES}
DAYS = word_set("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")

TITLES = word_set("""
    Mr. Mrs. Ms. Messrs. Dr. Prof. Rev. Hon. Gov. Sen. Rep. Pres. Gen. Col. Maj. Capt. Lt. Sgt.
    Adm. Mr Mrs Ms Dr Sir Dame President Senator Governor Mayor Representative Minister Prime
    Secretary Chancellor Professor Judge Chairman Chairwoman Chief Executive Director Vice CEO
    CFO CTO Admiral Ambassador Attorney Captain Colonel Commander Congressman Congresswoman
    Deputy""")
"""They stand before a name, and are no part of it."""

NAME_ENDINGS = word_set("Inc. Corp. Co. Ltd. Bros. Jr. Sr. Inc Corp Ltd LLC PLC GmbH AG")

HEADS = word_set("""
    Academy Association Bank Battle Bay Board Church City College Commission Council Court
    Department District Duke Earl Federation Gulf House Institute Island Isle Kingdom League Library
    Ministry Museum Office Republic School Sea Society State States Treaty Union University""")
"""In a name, "of" may follow them."""

NAME_STARTS = word_set(
    "Central East General Great Lake Mount National New North Royal South United West"
)
"""Common words that, before another capital, start a name even where they start a sentence."""

SECTIONS = word_set("""
    Abstract Aim Aims Background Conclusion Conclusions Design Discussion Findings Introduction
    Materials Method Methods Note Objective Objectives Purpose Results Summary Update""")

STATES = word_set("""
    Ala. Ariz. Calif. Colo. Conn. Fla. Ga. Ill. Ind. Kan. Ky. La. Md. Mass. Mich. Minn. Miss. Mo.
    Neb. Nev. Okla. Ore. Pa. Tenn. Va. Vt. Wash. Wis. Wyo.""")

ABBREVIATIONS = STATES | word_set("""
    St. Mt. Ft. Ave. Blvd. Rd. Dept. Univ. No. Nos. Vol. Fig. Figs. Eq. Ph.D. vs. v. etc. al. cf.
    ca. c. b. d. p. pp. approx.""")
ABBREVIATIONS |= {word for word in MONTHS | TITLES | NAME_ENDINGS if word.endswith(".")}

STARTERS = word_set("""
    A About According Across After Afterwards Again Against All Along Already Also Although Among An
    And Another Any Are Around As At Based Because Before Behind Being Besides Between Beyond Born
    Both But By Could Currently Despite Did Does During Each Earlier Early Even Eventually Every Few
    Finally Following For Former Formerly Founded From Further Had Has Have Having He Her Here His
    How However I If In Indeed Initially Inside Instead Is It Its Just Last Late Later Like Located
    Many Maybe Meanwhile More Moreover Most Much My Near Nearly Neither Never Nevertheless Next No
    None Nor Not Now Of Often On Once One Only Or Originally Other Others Our Outside Over Perhaps
    Previously Recently Several She Should Since So Some Sometimes Soon Still Such Than That The
    Their Then There Therefore These They This Those Though Three Through Throughout Thus To Today
    Together Tomorrow Two Under Unlike Until Upon Was We Were What When Where Whether Which While
    Who Whose Why With Within Without Would Yes Yesterday Yet You Your""")
"""They have a capital only because they start a sentence."""
