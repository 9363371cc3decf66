// Forced into each file by MSVC before Visual Studio 2022, whose /fp:precise still fuses multiply-adds.
#pragma fp_contract(off)
