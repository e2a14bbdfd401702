// Joins the rows that are linked, directly or through others.
#pragma once

#include <numeric>
#include <vector>

namespace cuiselect {

// Each link gives every row a row that it goes with. Clusters are numbered from 0 in order of first appearance.
inline std::vector<int> link_rows(const std::vector<std::vector<int>>& links, int rows) {
  std::vector<int> leader(rows);
  std::iota(leader.begin(), leader.end(), 0);
  const auto find = [&](int row) {
    while (leader[row] != row) row = leader[row] = leader[leader[row]];
    return row;
  };
  for (const std::vector<int>& link : links) {
    for (int row = 0; row < rows; ++row) {
      const int a = find(row);
      const int b = find(link[row]);
      leader[a < b ? b : a] = a < b ? a : b;
    }
  }
  std::vector<int> cluster(rows);
  int clusters = 0;
  for (int row = 0; row < rows; ++row) cluster[row] = find(row) == row ? clusters++ : cluster[find(row)];
  return cluster;
}

}  // namespace cuiselect
