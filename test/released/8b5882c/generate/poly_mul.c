/* A polynomial multiplier with checked bounds.
 * Written by `anyring generate`, which may replace this file. */
#include "poly_mul.h"

static inline int32_t anyring_load16(const int16_t *p) {
    return *p;
}

static inline int32_t anyring_load32(const int32_t *p) {
    return *p;
}

static inline void anyring_store16(int16_t *p, int32_t a) {
    *p = (int16_t)a;
}

static inline void anyring_store32(int32_t *p, int32_t a) {
    *p = a;
}

static inline int32_t anyring_add(int32_t a, int32_t b) {
    return (int32_t)((uint32_t)a + (uint32_t)b);
}

static inline int32_t anyring_subtract(int32_t a, int32_t b) {
    return (int32_t)((uint32_t)a - (uint32_t)b);
}

static inline int32_t anyring_low(int32_t a, int32_t b) {
    return (int32_t)((uint32_t)a * (uint32_t)b);
}

static inline int32_t anyring_high(int32_t a, int32_t b) {
    return (int32_t)(((int64_t)a * b + 0x80000000) >> 32);
}

static inline int64_t anyring_product(int32_t a, int32_t b) {
    return (int64_t)a * b;
}

static inline int64_t anyring_accumulate(int64_t total, int32_t a, int32_t b) {
    return (int64_t)((uint64_t)total + (uint64_t)((int64_t)a * b));
}

static inline int32_t anyring_lower(int64_t total) {
    return (int32_t)total;
}

static inline int32_t anyring_upper(int64_t total) {
    return (int32_t)(total >> 32);
}

static const int32_t poly_mul_table0[4] = {
    -1461174441, 1461174441, -2081066628, 2081066628};

/* out = a b in x^16 + 1 modulo 97, big x big. NTT of x^16 + 1 by (2x2) to degree 4, modulo 97.
 *   out[16]: out +-48
 *   a[16]: in +-48
 *   b[16]: in +-48 */
void poly_mul(int16_t *out, const int16_t *a, const int16_t *b) {
    int32_t first[20];
    int32_t second[20];
    const int32_t v1 = anyring_load16(&a[0]);
    const int32_t v2 = anyring_load16(&a[4]);
    const int32_t v3 = anyring_load16(&a[8]);
    const int32_t v4 = anyring_load16(&a[12]);
    const int32_t v5 = anyring_high(anyring_low(v3, 974116294), 97);
    const int32_t v6 = anyring_add(v1, v5);
    const int32_t v7 = anyring_subtract(v1, v5);
    const int32_t v8 = anyring_high(anyring_low(v4, 974116294), 97);
    const int32_t v9 = anyring_add(v2, v8);
    const int32_t v10 = anyring_subtract(v2, v8);
    const int32_t v11 = anyring_high(anyring_low(v9, -1461174441), 97);
    const int32_t v12 = anyring_add(v6, v11);
    const int32_t v13 = anyring_subtract(v6, v11);
    anyring_store32(&first[4], v12);
    anyring_store32(&first[8], v13);
    const int32_t v14 = anyring_high(anyring_low(v10, -2081066628), 97);
    const int32_t v15 = anyring_add(v7, v14);
    const int32_t v16 = anyring_subtract(v7, v14);
    anyring_store32(&first[12], v15);
    anyring_store32(&first[16], v16);
    const int32_t v17 = anyring_load16(&a[1]);
    const int32_t v18 = anyring_load16(&a[5]);
    const int32_t v19 = anyring_load16(&a[9]);
    const int32_t v20 = anyring_load16(&a[13]);
    const int32_t v21 = anyring_high(anyring_low(v19, 974116294), 97);
    const int32_t v22 = anyring_add(v17, v21);
    const int32_t v23 = anyring_subtract(v17, v21);
    const int32_t v24 = anyring_high(anyring_low(v20, 974116294), 97);
    const int32_t v25 = anyring_add(v18, v24);
    const int32_t v26 = anyring_subtract(v18, v24);
    const int32_t v27 = anyring_high(anyring_low(v25, -1461174441), 97);
    const int32_t v28 = anyring_add(v22, v27);
    const int32_t v29 = anyring_subtract(v22, v27);
    anyring_store32(&first[5], v28);
    anyring_store32(&first[9], v29);
    const int32_t v30 = anyring_high(anyring_low(v26, -2081066628), 97);
    const int32_t v31 = anyring_add(v23, v30);
    const int32_t v32 = anyring_subtract(v23, v30);
    anyring_store32(&first[13], v31);
    anyring_store32(&first[17], v32);
    const int32_t v33 = anyring_load16(&a[2]);
    const int32_t v34 = anyring_load16(&a[6]);
    const int32_t v35 = anyring_load16(&a[10]);
    const int32_t v36 = anyring_load16(&a[14]);
    const int32_t v37 = anyring_high(anyring_low(v35, 974116294), 97);
    const int32_t v38 = anyring_add(v33, v37);
    const int32_t v39 = anyring_subtract(v33, v37);
    const int32_t v40 = anyring_high(anyring_low(v36, 974116294), 97);
    const int32_t v41 = anyring_add(v34, v40);
    const int32_t v42 = anyring_subtract(v34, v40);
    const int32_t v43 = anyring_high(anyring_low(v41, -1461174441), 97);
    const int32_t v44 = anyring_add(v38, v43);
    const int32_t v45 = anyring_subtract(v38, v43);
    anyring_store32(&first[6], v44);
    anyring_store32(&first[10], v45);
    const int32_t v46 = anyring_high(anyring_low(v42, -2081066628), 97);
    const int32_t v47 = anyring_add(v39, v46);
    const int32_t v48 = anyring_subtract(v39, v46);
    anyring_store32(&first[14], v47);
    anyring_store32(&first[18], v48);
    const int32_t v49 = anyring_load16(&a[3]);
    const int32_t v50 = anyring_load16(&a[7]);
    const int32_t v51 = anyring_load16(&a[11]);
    const int32_t v52 = anyring_load16(&a[15]);
    const int32_t v53 = anyring_high(anyring_low(v51, 974116294), 97);
    const int32_t v54 = anyring_add(v49, v53);
    const int32_t v55 = anyring_subtract(v49, v53);
    const int32_t v56 = anyring_high(anyring_low(v52, 974116294), 97);
    const int32_t v57 = anyring_add(v50, v56);
    const int32_t v58 = anyring_subtract(v50, v56);
    const int32_t v59 = anyring_high(anyring_low(v57, -1461174441), 97);
    const int32_t v60 = anyring_add(v54, v59);
    const int32_t v61 = anyring_subtract(v54, v59);
    anyring_store32(&first[7], v60);
    anyring_store32(&first[11], v61);
    const int32_t v62 = anyring_high(anyring_low(v58, -2081066628), 97);
    const int32_t v63 = anyring_add(v55, v62);
    const int32_t v64 = anyring_subtract(v55, v62);
    anyring_store32(&first[15], v63);
    anyring_store32(&first[19], v64);
    const int32_t v65 = anyring_load16(&b[0]);
    const int32_t v66 = anyring_load16(&b[4]);
    const int32_t v67 = anyring_load16(&b[8]);
    const int32_t v68 = anyring_load16(&b[12]);
    const int32_t v69 = anyring_high(anyring_low(v67, 974116294), 97);
    const int32_t v70 = anyring_add(v65, v69);
    const int32_t v71 = anyring_subtract(v65, v69);
    const int32_t v72 = anyring_high(anyring_low(v68, 974116294), 97);
    const int32_t v73 = anyring_add(v66, v72);
    const int32_t v74 = anyring_subtract(v66, v72);
    const int32_t v75 = anyring_high(anyring_low(v73, -1461174441), 97);
    const int32_t v76 = anyring_add(v70, v75);
    const int32_t v77 = anyring_subtract(v70, v75);
    anyring_store32(&second[4], v76);
    anyring_store32(&second[8], v77);
    const int32_t v78 = anyring_high(anyring_low(v74, -2081066628), 97);
    const int32_t v79 = anyring_add(v71, v78);
    const int32_t v80 = anyring_subtract(v71, v78);
    anyring_store32(&second[12], v79);
    anyring_store32(&second[16], v80);
    const int32_t v81 = anyring_load16(&b[1]);
    const int32_t v82 = anyring_load16(&b[5]);
    const int32_t v83 = anyring_load16(&b[9]);
    const int32_t v84 = anyring_load16(&b[13]);
    const int32_t v85 = anyring_high(anyring_low(v83, 974116294), 97);
    const int32_t v86 = anyring_add(v81, v85);
    const int32_t v87 = anyring_subtract(v81, v85);
    const int32_t v88 = anyring_high(anyring_low(v84, 974116294), 97);
    const int32_t v89 = anyring_add(v82, v88);
    const int32_t v90 = anyring_subtract(v82, v88);
    const int32_t v91 = anyring_high(anyring_low(v89, -1461174441), 97);
    const int32_t v92 = anyring_add(v86, v91);
    const int32_t v93 = anyring_subtract(v86, v91);
    anyring_store32(&second[5], v92);
    anyring_store32(&second[9], v93);
    const int32_t v94 = anyring_high(anyring_low(v90, -2081066628), 97);
    const int32_t v95 = anyring_add(v87, v94);
    const int32_t v96 = anyring_subtract(v87, v94);
    anyring_store32(&second[13], v95);
    anyring_store32(&second[17], v96);
    const int32_t v97 = anyring_load16(&b[2]);
    const int32_t v98 = anyring_load16(&b[6]);
    const int32_t v99 = anyring_load16(&b[10]);
    const int32_t v100 = anyring_load16(&b[14]);
    const int32_t v101 = anyring_high(anyring_low(v99, 974116294), 97);
    const int32_t v102 = anyring_add(v97, v101);
    const int32_t v103 = anyring_subtract(v97, v101);
    const int32_t v104 = anyring_high(anyring_low(v100, 974116294), 97);
    const int32_t v105 = anyring_add(v98, v104);
    const int32_t v106 = anyring_subtract(v98, v104);
    const int32_t v107 = anyring_high(anyring_low(v105, -1461174441), 97);
    const int32_t v108 = anyring_add(v102, v107);
    const int32_t v109 = anyring_subtract(v102, v107);
    anyring_store32(&second[6], v108);
    anyring_store32(&second[10], v109);
    const int32_t v110 = anyring_high(anyring_low(v106, -2081066628), 97);
    const int32_t v111 = anyring_add(v103, v110);
    const int32_t v112 = anyring_subtract(v103, v110);
    anyring_store32(&second[14], v111);
    anyring_store32(&second[18], v112);
    const int32_t v113 = anyring_load16(&b[3]);
    const int32_t v114 = anyring_load16(&b[7]);
    const int32_t v115 = anyring_load16(&b[11]);
    const int32_t v116 = anyring_load16(&b[15]);
    const int32_t v117 = anyring_high(anyring_low(v115, 974116294), 97);
    const int32_t v118 = anyring_add(v113, v117);
    const int32_t v119 = anyring_subtract(v113, v117);
    const int32_t v120 = anyring_high(anyring_low(v116, 974116294), 97);
    const int32_t v121 = anyring_add(v114, v120);
    const int32_t v122 = anyring_subtract(v114, v120);
    const int32_t v123 = anyring_high(anyring_low(v121, -1461174441), 97);
    const int32_t v124 = anyring_add(v118, v123);
    const int32_t v125 = anyring_subtract(v118, v123);
    anyring_store32(&second[7], v124);
    anyring_store32(&second[11], v125);
    const int32_t v126 = anyring_high(anyring_low(v122, -2081066628), 97);
    const int32_t v127 = anyring_add(v119, v126);
    const int32_t v128 = anyring_subtract(v119, v126);
    anyring_store32(&second[15], v127);
    anyring_store32(&second[19], v128);
    for (int32_t i0 = 0; i0 < 4; i0++) { /* the factors */
        const int32_t v129 = anyring_load32(&second[4 * i0 + 5]);
        const int32_t v130 = anyring_load32(&poly_mul_table0[1 * i0 + 0]);
        const int32_t v131 = anyring_high(anyring_low(v129, v130), 97);
        anyring_store32(&second[4 * i0 + 1], v131);
        const int32_t v132 = anyring_load32(&second[4 * i0 + 6]);
        const int32_t v133 = anyring_high(anyring_low(v132, v130), 97);
        anyring_store32(&second[4 * i0 + 2], v133);
        const int32_t v134 = anyring_load32(&second[4 * i0 + 7]);
        const int32_t v135 = anyring_high(anyring_low(v134, v130), 97);
        anyring_store32(&second[4 * i0 + 3], v135);
        const int32_t v136 = anyring_load32(&first[4 * i0 + 7]);
        const int32_t v137 = anyring_load32(&second[4 * i0 + 1]);
        const int64_t v138 = anyring_product(v136, v137);
        const int32_t v139 = anyring_load32(&second[4 * i0 + 2]);
        const int64_t v140 = anyring_product(v136, v139);
        const int32_t v141 = anyring_load32(&first[4 * i0 + 6]);
        const int64_t v142 = anyring_accumulate(v138, v141, v139);
        const int32_t v143 = anyring_load32(&second[4 * i0 + 3]);
        const int64_t v144 = anyring_product(v136, v143);
        const int64_t v145 = anyring_accumulate(v140, v141, v143);
        const int32_t v146 = anyring_load32(&first[4 * i0 + 5]);
        const int64_t v147 = anyring_accumulate(v142, v146, v143);
        const int32_t v148 = anyring_load32(&second[4 * i0 + 4]);
        const int64_t v149 = anyring_product(v136, v148);
        const int64_t v150 = anyring_accumulate(v144, v141, v148);
        const int64_t v151 = anyring_accumulate(v145, v146, v148);
        const int32_t v152 = anyring_load32(&first[4 * i0 + 4]);
        const int64_t v153 = anyring_accumulate(v147, v152, v148);
        const int32_t v154 = anyring_load32(&second[4 * i0 + 5]);
        const int64_t v155 = anyring_accumulate(v149, v141, v154);
        const int64_t v156 = anyring_accumulate(v150, v146, v154);
        const int64_t v157 = anyring_accumulate(v151, v152, v154);
        const int32_t v158 = anyring_load32(&second[4 * i0 + 6]);
        const int64_t v159 = anyring_accumulate(v155, v146, v158);
        const int64_t v160 = anyring_accumulate(v156, v152, v158);
        const int32_t v161 = anyring_load32(&second[4 * i0 + 7]);
        const int64_t v162 = anyring_accumulate(v159, v152, v161);
        const int32_t v163 = anyring_upper(anyring_accumulate(v153, anyring_low(anyring_lower(v153), -1594008481), 97));
        anyring_store32(&first[4 * i0 + 0], v163);
        const int32_t v164 = anyring_upper(anyring_accumulate(v157, anyring_low(anyring_lower(v157), -1594008481), 97));
        anyring_store32(&first[4 * i0 + 1], v164);
        const int32_t v165 = anyring_upper(anyring_accumulate(v160, anyring_low(anyring_lower(v160), -1594008481), 97));
        anyring_store32(&first[4 * i0 + 2], v165);
        const int32_t v166 = anyring_upper(anyring_accumulate(v162, anyring_low(anyring_lower(v162), -1594008481), 97));
        anyring_store32(&first[4 * i0 + 3], v166);
    }
    const int32_t v167 = anyring_load32(&first[0]);
    const int32_t v168 = anyring_load32(&first[4]);
    const int32_t v169 = anyring_load32(&first[8]);
    const int32_t v170 = anyring_load32(&first[12]);
    const int32_t v171 = v168;
    const int32_t v172 = anyring_add(v167, v171);
    const int32_t v173 = anyring_subtract(v167, v171);
    const int32_t v174 = v170;
    const int32_t v175 = anyring_add(v169, v174);
    const int32_t v176 = anyring_subtract(v169, v174);
    const int32_t v177 = v175;
    const int32_t v178 = anyring_add(v172, v177);
    const int32_t v179 = anyring_subtract(v172, v177);
    const int32_t v180 = anyring_high(anyring_low(v176, -974116294), 97);
    const int32_t v181 = anyring_add(v173, v180);
    const int32_t v182 = anyring_subtract(v173, v180);
    const int32_t v183 = anyring_high(anyring_low(v178, 1461174441), 97);
    const int32_t v184 = anyring_high(anyring_low(v181, -44278013), 97);
    const int32_t v185 = anyring_high(anyring_low(v179, -2081066628), 97);
    const int32_t v186 = anyring_high(anyring_low(v182, 974116294), 97);
    anyring_store16(&out[0], v183);
    anyring_store16(&out[4], v184);
    anyring_store16(&out[8], v185);
    anyring_store16(&out[12], v186);
    const int32_t v187 = anyring_load32(&first[1]);
    const int32_t v188 = anyring_load32(&first[5]);
    const int32_t v189 = anyring_load32(&first[9]);
    const int32_t v190 = anyring_load32(&first[13]);
    const int32_t v191 = v188;
    const int32_t v192 = anyring_add(v187, v191);
    const int32_t v193 = anyring_subtract(v187, v191);
    const int32_t v194 = v190;
    const int32_t v195 = anyring_add(v189, v194);
    const int32_t v196 = anyring_subtract(v189, v194);
    const int32_t v197 = v195;
    const int32_t v198 = anyring_add(v192, v197);
    const int32_t v199 = anyring_subtract(v192, v197);
    const int32_t v200 = anyring_high(anyring_low(v196, -974116294), 97);
    const int32_t v201 = anyring_add(v193, v200);
    const int32_t v202 = anyring_subtract(v193, v200);
    const int32_t v203 = anyring_high(anyring_low(v198, 1461174441), 97);
    const int32_t v204 = anyring_high(anyring_low(v201, -44278013), 97);
    const int32_t v205 = anyring_high(anyring_low(v199, -2081066628), 97);
    const int32_t v206 = anyring_high(anyring_low(v202, 974116294), 97);
    anyring_store16(&out[1], v203);
    anyring_store16(&out[5], v204);
    anyring_store16(&out[9], v205);
    anyring_store16(&out[13], v206);
    const int32_t v207 = anyring_load32(&first[2]);
    const int32_t v208 = anyring_load32(&first[6]);
    const int32_t v209 = anyring_load32(&first[10]);
    const int32_t v210 = anyring_load32(&first[14]);
    const int32_t v211 = v208;
    const int32_t v212 = anyring_add(v207, v211);
    const int32_t v213 = anyring_subtract(v207, v211);
    const int32_t v214 = v210;
    const int32_t v215 = anyring_add(v209, v214);
    const int32_t v216 = anyring_subtract(v209, v214);
    const int32_t v217 = v215;
    const int32_t v218 = anyring_add(v212, v217);
    const int32_t v219 = anyring_subtract(v212, v217);
    const int32_t v220 = anyring_high(anyring_low(v216, -974116294), 97);
    const int32_t v221 = anyring_add(v213, v220);
    const int32_t v222 = anyring_subtract(v213, v220);
    const int32_t v223 = anyring_high(anyring_low(v218, 1461174441), 97);
    const int32_t v224 = anyring_high(anyring_low(v221, -44278013), 97);
    const int32_t v225 = anyring_high(anyring_low(v219, -2081066628), 97);
    const int32_t v226 = anyring_high(anyring_low(v222, 974116294), 97);
    anyring_store16(&out[2], v223);
    anyring_store16(&out[6], v224);
    anyring_store16(&out[10], v225);
    anyring_store16(&out[14], v226);
    const int32_t v227 = anyring_load32(&first[3]);
    const int32_t v228 = anyring_load32(&first[7]);
    const int32_t v229 = anyring_load32(&first[11]);
    const int32_t v230 = anyring_load32(&first[15]);
    const int32_t v231 = v228;
    const int32_t v232 = anyring_add(v227, v231);
    const int32_t v233 = anyring_subtract(v227, v231);
    const int32_t v234 = v230;
    const int32_t v235 = anyring_add(v229, v234);
    const int32_t v236 = anyring_subtract(v229, v234);
    const int32_t v237 = v235;
    const int32_t v238 = anyring_add(v232, v237);
    const int32_t v239 = anyring_subtract(v232, v237);
    const int32_t v240 = anyring_high(anyring_low(v236, -974116294), 97);
    const int32_t v241 = anyring_add(v233, v240);
    const int32_t v242 = anyring_subtract(v233, v240);
    const int32_t v243 = anyring_high(anyring_low(v238, 1461174441), 97);
    const int32_t v244 = anyring_high(anyring_low(v241, -44278013), 97);
    const int32_t v245 = anyring_high(anyring_low(v239, -2081066628), 97);
    const int32_t v246 = anyring_high(anyring_low(v242, 974116294), 97);
    anyring_store16(&out[3], v243);
    anyring_store16(&out[7], v244);
    anyring_store16(&out[11], v245);
    anyring_store16(&out[15], v246);
}
