"""The certificate checker. It imports the rules only; docs/proofs.md gives the argument."""

from motalab.proof.certificate import Certificate
from motalab.proof.checker import Checked, ProofRefusedError, check_proof

__all__ = ["Certificate", "Checked", "ProofRefusedError", "check_proof"]
