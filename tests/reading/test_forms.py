"""Sequences as people paste and save them: each is read exactly, or refused with its cause."""

import gzip

import pytest
from Bio.SeqUtils import seq3

from dislocate.errors import InputError
from dislocate.reading import read

S = (
    "KVFGRCELAAAMKRHGLDNYRGYSLGNWVCAAKFESNFNTQATNRNTDGSTDYGILQINSRWWCNDGRTPGSRNLCNIPCSALLSSDITASV"
    "NCAKKIVSDGNGMNAWVAWRNRCKGTDVQAWIRGCRL"
)
BPTI = "RPDFCLEPPYTGPCKARIIRYFYNAKAGLCQTFVYGGCRAKRNNFKSAEDCMRTCGGA"
EGF = "NSDSECPLSHDGYCLHDGVCMYIEALDKYACNCVVGYIGERCQYRDLKWWELR"
TOXIN = "ECCNPACGRHYSC"
DNA = "ATGAGGTCTTTGCTAATCTTGGTGCTTTGCTTCCTGCCCCTGGCTGCTCTGGGG"


def cut(text, width):
    return [text[start : start + width] for start in range(0, len(text), width)]


def wrap(text, width=60):
    return "\n".join(cut(text, width))


def blocks(text, before=lambda start: "", after=lambda end: ""):
    return "\n".join(
        f"{before(60 * row + 1)}{' '.join(cut(line, 10))}{after(60 * row + len(line))}"
        for row, line in enumerate(cut(text, 60))
    )


def records(source, **options):
    return list(read(source, max_residues=50_000, **options))


W = wrap(S)
FASTA = f">lysozyme\n{W}\n"
THREE = cut(seq3(S), 3)

CLEAN = {
    "bare": S,
    "bare wrapped": W,
    "bare, odd width": wrap(S, 37),
    "one residue a line": wrap(S, 1),
    "lower case": FASTA.lower(),
    "soft-masked": f">a\n{wrap(S[:20] + S[20:75].lower() + S[75:])}",
    "soft-masked end": f">a\n{wrap(S[:100] + S[100:].lower())}",
    "soft-masked start": S[:18].lower() + S[18:],
    "small cysteines": wrap(S.replace("C", "c")),
    "capital cysteines": wrap(S.lower().replace("c", "C")),
    "alternating case": wrap("".join(c.lower() if i % 2 else c for i, c in enumerate(S))),
    "a line in lower case": f">a\n{S[:60]}\n{S[60:120].lower()}\n{S[120:]}",
    "ragged": f">a\n{S[:7]}\n{S[7:50]}\n{S[50:63]}\n{S[63:]}",
    "one line break": f">a\n{S[:7]}\n{S[7:]}",
    "blocks of seven": "\n".join(" ".join(cut(line, 7)) for line in cut(S, 60)),
    "capitalised": wrap(S.capitalize(), 10),
    "small last line": f">a\n{S[:120]}\n{S[120:].lower()}",
    "Windows": b"\xef\xbb\xbf" + FASTA.replace("\n", "\r\n").encode(),
    "old Mac": FASTA.replace("\n", "\r").encode(),
    "line separators": FASTA.replace("\n", "\u2028"),
    "doubled line ends": FASTA.replace("\n", "\r\r\n"),
    "DOS end of file": FASTA.encode() + b"\x1a",
    **{
        encoding: f">lysozyme café ±\n{W}\n".encode(encoding)
        for encoding in ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    **{f"bare {encoding}": S.encode(encoding) for encoding in ("utf-16-le", "utf-16-be")},
    "cp1251": f">лизоцим курицы\n{W}\n".encode("cp1251"),
    "cp932": f">リゾチーム 卵白\n{W}\n".encode("cp932"),
    "cp1252 spaces": blocks(S).replace(" ", "\xa0").encode("cp1252"),
    "gzip": gzip.compress(FASTA.encode()),
    "gzip of UTF-16": gzip.compress(FASTA.encode("utf-16")),
    "gzip in members": gzip.compress(FASTA[:50].encode()) + gzip.compress(FASTA[50:].encode()),
    "indented": "\n".join(f"\t  {line}  " for line in FASTA.split("\n")),
    "blank lines": "\n\n" + FASTA.replace("\n", "\n\n"),
    "comments": f"; from the freezer\n>a\n;hen egg white\n{S[:60]}\n; more\n{S[60:]}\n# the end",
    "comment above bare": f";lysozyme\n{W}",
    "comment after residues": f">a\n{S[:60]} ; first half\n{S[60:]}",
    "title": f"Sequences for Monday\nsent by the core facility, 3 May\n\n{FASTA}",
    "title in capitals": f"TOXIN CANDIDATES\n{FASTA}",
    "title with long words": f"Immunoprecipitation candidates, selection verified\n{FASTA}",
    "title in ten-letter words": f"Additional vertebrate homologues\n{FASTA}",
    "code fence": f"```fasta\n{FASTA}```\n",
    "invisible": f"\ufeff{S[:5]}\u200b{S[5:40]}\xad{S[40:90]}\u2060{S[90:]}\u200e",
    "one space": f"{S[:10]}\xa0{S[10:]}",
    "spaces anywhere": f">a\n{S[:3]} {S[3:40]} {S[40:47]}\t{S[47:]}",
    "a space in a full line": f">a\n{S[:60]}\n{S[60:110]} {S[110:120]}\n{S[120:]}",
    "spaced letters": " ".join(S),
    "tabs between blocks": blocks(S).replace(" ", "\t"),
    "full-width": "".join(chr(ord(c) + 0xFEE0) for c in ">a") + "\n" + S,
    "GenBank page": "ORIGIN      \n" + blocks(S.lower(), lambda n: f"{n:>9} ") + "\n//\n",
    "GenBank from residue 19": blocks(S.lower(), lambda n: f"{n + 18:>9} "),
    "glued numbers": blocks(S, str),
    "EMBL numbers": blocks(S, after=lambda n: f"    {n}"),
    "numbers on both sides": blocks(S, lambda n: f"{n} ", lambda n: f" {n}"),
    "UniProt block": f"SQ   SEQUENCE   129 AA;  14313 MW;  81E85743 CRC64;\n{blocks(S)}\n//",
    "UniProt page": blocks(S, lambda n: "".join(f"{n + k:>11}" for k in range(9, 60, 10)) + "\n"),
    "new UniProt page": "".join(f"{10 * n}\n{block}\n" for n, block in enumerate(cut(S, 10), 1)),
    "ruler": blocks(S, lambda n: "....|....| " * 6 + "\n"),
    "numbered cysteines": "".join(f"C{n}" if c == "C" else c for n, c in enumerate(S, 1)),
    "quoted": f'"{S}"',
    "curly quotes": f"“{S}”",
    "saved by a spreadsheet": f'">lysozyme, hen",,\n{S},,\n,,\n',
    "PIR": f">P1;LZCH\nlysozyme c precursor - chicken\n{W}*",
}
NOTED = {
    "final stop": (f"{S}*\n", "stop"),
    "stop on its own line": (f">a\n{W}\n*\n", "stop"),
    "gaps": (f">a\n{wrap('--' + S[:40] + '---' + S[40:] + '-')}", "6 gap"),
    "one gap": (f"{S[:40]}-{S[40:]}", "1 gap"),
    "dots and inserts": (f">a\n..{S[:30]}{S[30:34].lower()}--{S[34:]}~", "5 gap"),
    "dashes from Word": (f"{S[:40]}–—{S[40:]}", "2 gap"),
    "free ends": (f"H-{S}-OH", "'-OH'"),
    "amide": (f"H-{S}-NH2", "'H-'"),
    "subscripts": (f"H₂N–{S}–CONH₂", "'-CONH2'"),
    "acetyl": (f">a\nAc-{S}-amide", "'Ac-'"),
    "termini": (f"NH2-{W}-COOH", "'NH2-'"),
    "three letters": ("-".join(THREE), "three-letter"),
    "three capitals": (wrap(" ".join(THREE).upper(), 52), "three-letter"),
    "three small letters": (">a\n" + " ".join(THREE).lower(), "three-letter"),
    "three letters unbroken": (wrap("".join(THREE), 70), "three-letter"),
    "three capitals unbroken": ("".join(THREE).upper(), "three-letter"),
    "three letters, patent": (
        " ".join(THREE[:16]) + "\n1  5  10  15\n" + " ".join(THREE[16:]),
        "three",
    ),
    "three letters with ends": ("H-" + "-".join(THREE) + "-NH2", "end group"),
    "edited first line": (f">a\n{S[:4]}\n{wrap(S[4:])}", "Joined 4 lines"),
    "a first line like a symbol": (f">a\n{S[:4]}\n{S[4:]}", "Joined 2 lines"),
    "wrapped twice": (f">a\n{wrap(S[:45], 40)}\n\n{wrap(S[45:], 40)}", "Joined 5 lines"),
    "two lines, the first longer": (f"{S[:71]}\n\n{S[71:]}", "Joined 2 lines"),
    "a comment between lines": (f";first\n{S[:30]}\n;second\n{S[30:]}", "Joined 2 lines"),
    "bare and ragged": (f"{S[:9]}\n{S[9:12]}\n{S[12:80]}\n{S[80:]}", "Joined 4 lines"),
    "a space anywhere": (f"{S[:125]} {S[125:]}", "Joined 2 parts"),
    "uneven lines": (f"{S[:50]}\n{S[50:]}", "Joined 2 lines"),
    "proportional font": (f"{S[:47]}\n{S[47:91]}\n{S[91:]}", "Joined 3 lines"),
}
REFUSED = {
    **{
        f"name {name!r} {place}": (f"{name}{gap}{body}", "not_residues")
        for name in (
            *("lysozyme", "Lysozyme", "LYSOZYME", "LYSC", "EGF", "seq1", "1LYZ", "P00698", "A"),
            *("Hen egg white lysozyme", "HEN EGG WHITE", "LYSC_CHICK", "sp|P00698|LYSC_CHICK"),
            *("my test", "Sequence:", "INTERLEUKIN", "TRANSFERRIN", "Calcitonin", "CALMEGIN"),
            *("PANCREATIC ELASTASE", "HEPCIDIN-25", "IL-2", "RNase A", "KALLIKREIN", "defensin"),
        )
        for place, gap, body in (
            ("above", "\n", W),
            ("above one line", "\n", S),
            ("above small letters", "\n", W.lower()),
            ("above blocks", "\n", blocks(S)),
            ("beside", " ", S),
        )
    },
    **{
        f"{text!r} after {place}": (f"{body}\n{text}", "not_residues")
        for text in (
            *("Thanks", "thanks", "THANKS", "END", "Kind regards", "please predict this"),
            *("Sent from my iPhone", "Best", "this is the wild type", "Anna", "GST", "MATURE"),
        )
        for place, body in (
            ("a record", FASTA),
            ("one line", S),
            ("small letters", W.lower()),
            ("blocks", blocks(S)),
        )
    },
    "name as long as its peptide": (f"CHARYBDOTOXIN\n{TOXIN}", "not_residues"),
    "toxin name below the header": (f">a\nShK\n{S}", "not_residues"),
    "name above a peptide": (f"GI\n{TOXIN}", "not_residues"),
    "name beside a peptide": (f"MVIIA {TOXIN}", "not_residues"),
    "name after a peptide": (f"{TOXIN} conotoxin", "not_residues"),
    "wrapped header": (f">sp|P00698| Lysozyme C OS=Gallus\ngallus\n{W}", "not_residues"),
    "wrapped header with fields": (f">a Lysozyme\nOX=9031 GN=LYZ\n{W}", "not_residues"),
    "description line": (f">a\nHen egg lysozyme\n{W}", "not_residues"),
    "capitals below the header": (f">a\nMAMMALIAN CENTRE\n{W}", "not_residues"),
    "capitals above one line": (f">a\nMAMMALIAN CENTRE\n{S}", "not_residues"),
    "capitals beside one line": (f"PANCREATIC CANCER {S}", "not_residues"),
    "name beside a peptide in FASTA": (f">a\n{TOXIN} conotoxin", "not_residues"),
    "a label on each line": ("".join(f"LYSC {line}\n" for line in cut(S, 60)), "not_residues"),
    "page number": (f">a\n{S[:60]}\nPAGE 2\n{wrap(S[60:])}", "not_residues"),
    "a residue a row": ("".join(f"A {n} {c}\n" for n, c in enumerate(S, 1)), "not_residues"),
    "secondary structure": (f">a\n{BPTI}\n{('CCHHHHCCEEEC' * 5)[:58]}", "not_residues"),
    "two proteins on one line": (f"{S} {S}", "several_sequences"),
    "abridged": (f"{S[:20]}...{S[100:]}", "bad_character"),
    "Amber residue names": ("CYX ALA HIE CYX GLY HID", "three_letter"),
    "lost second header": (f"{FASTA}Urogastrone\n{EGF}", "not_residues"),
    "name run into the residues": (f"lysozyme{S}", "not_residues"),
    "capitalised name run in": (f"Defensin{S}", "not_residues"),
    "name alone": ("lysozyme", "not_residues"),
    "sentence alone": ("what are the disulfide bonds in insulin", "not_residues"),
    "accession alone": ("P00698", "not_residues"),
    "PDB code alone": ("1LYZ", "not_residues"),
    "file name": ("proteins.fasta", "not_residues"),
    "short file name": ("test.fa", "not_residues"),
    "length after": (f"{W.lower()}\n129 aa", "bad_numbering"),
    "length beside": (f"{S} 129 AA", "not_residues"),
    "length beside small blocks": (blocks(S.lower()) + " 129 aa", "not_residues"),
    "repeat count": (f"{S}H6", "not_residues"),
    "missing line": (blocks(S, lambda n: f"{n} ").replace(blocks(S[60:120]), ""), "bad_numbering"),
    "numbered list": (f"1. {BPTI}\n2. {EGF}", "bad_numbering"),
    "header holds the sequence": (f">lysozyme {S}", "sequence_in_header"),
    "header holds the first line": (f">lysozyme {W}", "sequence_in_header"),
    "header runs into the first line": (f">lysozyme{W}", "sequence_in_header"),
    "header holds blocks": (f">lysozyme {blocks(S)}", "sequence_in_header"),
    "header holds a line with X": (f">lysozyme {W.replace('Q', 'X')}", "sequence_in_header"),
    "only a mark before the sequence": (f">{W}", "sequence_in_header"),
    "inner stop": (f"{S[:50]}*{S[50:]}", "inner_stop"),
    **{f"chains by {mark}": (f"{BPTI}{mark}{EGF}", "several_chains") for mark in ":/|"},
    "chains on lines": (f">a\n{BPTI}/\n{EGF}", "several_chains"),
    "chains by a plus": (f">a\n{BPTI}\n+\n{EGF}", "bad_character"),
    "two on two lines": (f"M{S}\nM{BPTI}", "several_sequences"),
    "two in paragraphs": (f"{W}\n\n{wrap(BPTI + EGF)}", "several_sequences"),
    "three that start with M": (f"M{S[:40]}\nM{S[40:80]}\nM{S[80:120]}", "several_sequences"),
    "variants": (f"{TOXIN}\n{TOXIN.replace('P', 'A')}", "several_sequences"),
    "list of small proteins": (f"{BPTI}\n\n{EGF}\n\n{TOXIN}", "several_sequences"),
    "list of peptides": (f"{TOXIN}\nGCCSDPRCAWRC\nGCCSNPVCHLEHSNLC", "several_sequences"),
    "peptides on one line": (f"{TOXIN} GCCSDPRCAWRC GCCSNPVCHLEHSNLC", "several_sequences"),
    "CSV": (f"name,sequence\nlysozyme,{S}", "table"),
    "CSV with semicolons": (f"LYSC;{S}", "table"),
    "TSV": (f"LYSC\t{S}\nEGF\t{EGF}", "table"),
    "TSV, name last": (f"{EGF}\tEGF", "table"),
    "TSV of two chains": (f"{EGF}\t{BPTI}", "table"),
    "brackets": (f"{S[:6]}(Acm){S[6:]}", "modified_residue"),
    "square brackets": (f"{S[:12]}[+16]{S[12:]}", "modified_residue"),
    "remark": (f">a\n{S} (mature)", "modified_residue"),
    **{
        f"affix {text}": (text.format(TOXIN), "modified_residue")
        for text in (
            *("H-{}", "AC-{}", "Biotin-{}", "FITC-Ahx-{}", "pGlu-{}", "GST-{}", "{}-His", "pE{}"),
            *(
                "N-{}-C",
                "GC-Nle-{}",
                "{}pSAK",
                "{}a",
                "Ac{}",
                "{}-AMC",
                "{}-CONH",
                "{}COOH",
                "GHyp{}",
                "Fmoc-{}-OH",
            ),
        )
    },
    "amide without a hyphen": (f"{TOXIN}NH2", "not_residues"),
    "unknown three-letter code": ("Gly-Cys-Cys-Hyp-Asp-Pro-Arg-Cys", "three_letter"),
    "D-residue": ("Gly-Cys-Cys-D-Trp-Asp-Pro-Arg-Cys", "three_letter"),
    "name above three letters": (
        "Hen egg white lysozyme from the core facility's second batch\n" + " ".join(THREE),
        None,
    ),
    "one or three letters": ("CYSALACYS", "three_letter"),
    "Cyrillic look-alike": (S.replace("C", "\u0421", 1), "bad_character"),
    "Greek letter": (f"{S[:20]}γ{S[20:]}", "bad_character"),  # noqa: RUF001
    "sharp s": (f"{S[:20]}ß{S[20:]}", "bad_character"),
    "ellipsis": (f"{S[:20]}…{S[100:]}", "bad_character"),
    "question mark": (f"{S[:20]}?{S[21:]}", "bad_character"),
    "stray mark": (f">a\n{S[:20]}>{S[20:60]}\n{S[60:]}", "bad_character"),
    "stray mark in small letters": (f">a\n{S[:50]}>{S[50:60]}\n{S[60:]}".lower(), "bad_character"),
    "HTML break": (f">a\n{S[:60]}<br>\n{S[60:]}", "bad_character"),
    "escaped line ends": (f"{S[:60]}\\n{S[60:]}", "bad_character"),
    "DNA": (DNA, "nucleotide"),
    "RNA": (DNA.replace("T", "U").lower(), "nucleotide"),
    "DNA with ambiguity codes": (f"{DNA}NNNNRY{DNA}", "nucleotide"),
    "codons": (" ".join(cut(DNA, 3)), "nucleotide"),
    "primer": (DNA[:18], "nucleotide"),
    "primer with ends": (f"5'-{DNA}-3'", "nucleotide"),
    "empty record": (">nothing\n", "empty"),
    "only gaps": (">nothing\n-----\n", "empty"),
}
WHOLE_INPUT = {
    "empty": ("", "no_sequence"),
    "blank": (b" \n\t\n", "no_sequence"),
    "only a comment": ("; nothing here\n123", "no_sequence"),
    "docx": (b"PK\x03\x04" + S.encode(), "not_text"),
    "doc": (b"\xd0\xcf\x11\xe0\xa1\xb1" + S.encode(), "not_text"),
    "PDF": (b"%PDF-1.7\n" + FASTA.encode(), "not_text"),
    "RTF": ("{\\rtf1\\ansi\n" + FASTA + "\\par}", "not_text"),
    "HTML": (f"<!DOCTYPE html><pre>\n{FASTA}</pre>", "not_text"),
    "binary": (bytes(range(256)) * 8, "not_text"),
    "cut gzip": (gzip.compress(FASTA.encode())[:-9], "bad_gzip"),
    "Clustal": (f"CLUSTAL W (1.83)\n\na    {S[:60]}\nb    {S[:60]}", "unsupported_format"),
    "Stockholm": (f"# STOCKHOLM 1.0\na {S}\n//", "unsupported_format"),
    "PHYLIP": (f" 2 129\nLYSCHICKEN{S}\nLYSCTURKEY{S}", "unsupported_format"),
    "NEXUS": (f"#NEXUS\nbegin data;\nmatrix\na {S}\n;", "unsupported_format"),
    "FASTQ": (f"@read\n{DNA}\n+\n>{'I' * 53}\n", "unsupported_format"),
    "PDB": ("SEQRES   1 A  129  LYS VAL PHE GLY ARG CYS\n", "unsupported_format"),
    "mmCIF": ("data_1LYZ\n#\n_entry.id 1LYZ\n", "unsupported_format"),
    "JSON": (f'{{"sequence": "{S}"}}', "unsupported_format"),
}


@pytest.mark.parametrize("form", CLEAN)
def test_same_as_clean(form):
    [record] = records(CLEAN[form])
    assert getattr(record, "sequence", record) == S
    assert record.notes == (["Removed the final stop '*'."] if form == "PIR" else [])


@pytest.mark.parametrize("form", NOTED)
def test_read_with_a_note(form):
    text, note = NOTED[form]
    [record] = records(text)
    assert getattr(record, "sequence", record) == S
    assert note in " ".join(record.notes)


@pytest.mark.parametrize("form", REFUSED)
def test_refused(form):
    text, code = REFUSED[form]
    [record] = records(text)
    assert hasattr(record, "error"), record
    assert code in (None, record.error.code), record


@pytest.mark.parametrize("form", WHOLE_INPUT)
def test_whole_input_refused(form):
    source, code = WHOLE_INPUT[form]
    with pytest.raises(InputError) as caught:
        read(source, max_residues=50_000)
    assert caught.value.code == code


@pytest.mark.parametrize(
    "peptide",
    [
        *("C", "CC", "GCCG", "CATCGC", "GCCNAACGTC", "GCCSTPACAANC", "CCGGCCGGCCGGCC", "A" * 40),
        *(
            "GAGAGS" * 10,
            "GCCGNPACGAGTGCC",
            "RDCCTOOKKCKDRQCKOQRCCA",
            "CYIQNCPLG",
            "ALA",
            "GLYCINE",
        ),
        *("ALASERKCDEGHC", "MKV", "cyiqncplg"),
    ],
)
def test_short_peptides_are_proteins(peptide):
    for text in (peptide, f">a\n{peptide}\n"):
        [record] = records(text)
        assert getattr(record, "sequence", record) == peptide.upper()
