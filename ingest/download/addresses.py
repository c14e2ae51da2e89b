"""Where downloads come from. On a mirror, each kind has a folder."""

_LISTS_COMMIT = "b9b5f2f8f1876a45094ccc665635f8f0df217c46"
_MESH = "https://nlmpubs.nlm.nih.gov/projects/mesh/MESH_FILES/xmlmesh"

ADDRESSES = {
    "pubmed": "https://ftp.ncbi.nlm.nih.gov/pubmed",
    "pmc": "https://pmc-oa-opendata.s3.amazonaws.com",
    "genes": "https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO/Mammalia",
    "diseases": _MESH,
    "drugs": _MESH,
    "go": "https://purl.obolibrary.org/obo/go",
    "lists": "https://raw.githubusercontent.com/stewart-lab/kinderminer_webapp"
    f"/{_LISTS_COMMIT}/static",
}
MIRROR_FOLDERS = {kind: "mesh" if url == _MESH else kind for kind, url in ADDRESSES.items()}
VOCABULARIES = {
    "genes": "genes.gene_info.gz",
    "diseases": "diseases.mesh.json.gz",
    "drugs": "drugs.mesh.json.gz",
}
"""The file that each vocabulary is saved as."""
GENE_INFO = "Homo_sapiens.gene_info.gz"
ONTOLOGY = "go-basic.obo"
LIST_SHA256 = {
    "all_tfs.txt": "cdcc9fc345d0f8639eaa2d80e06c75fea7abf411dbadd753740e8819720e534c",
    "all_charlesdrugs.txt": "824586528851495ee28f9d50017be571429ad56753f33ad45e10a7c14bb87cf2",
}
