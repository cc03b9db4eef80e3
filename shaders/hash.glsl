// A bijection on 32 bits in which every input bit reaches every output bit.
// gol_gpu/core/soup.py has the same function. The constants are those of MurmurHash3's finaliser.

uint scramble(uint h) {
    h = (h ^ (h >> 16u)) * 0x85EBCA6Bu;
    h = (h ^ (h >> 13u)) * 0xC2B2AE35u;
    return h ^ (h >> 16u);
}
